// What one stage of an explicit Runge-Kutta scheme adds to the state at the start of the step; mirrored by
// numerics::StageWeights. The weights include the step.

#define STORED_SLOPES 6

typedef struct {
    real weights[STORED_SLOPES];  // of the slopes in each slot; one with weight 0 is not read
    real own;                     // of this stage's slope
    int slot;                     // where to keep that, or -1
} StageWeights;
