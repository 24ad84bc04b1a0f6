// What one stage of an explicit Runge-Kutta scheme adds to the state at the start of the step; mirrored by
// numerics::StageWeights. The weights include the step.

#define STORED_SLOPES 6

// Slopes are added in the order of their stages, wherever they are kept, so that a restart gives the same bits.
typedef struct {
    real weights[STORED_SLOPES];  // of the earlier stages' slopes; one with weight 0 is not read
    real own;                     // of this stage's slope
    real carry;                   // the share of what `slot` held that stays in it, for a running sum
    int slots[STORED_SLOPES];     // where each of the earlier ones is kept
    int slot;                     // where to keep this one, or -1
} StageWeights;
