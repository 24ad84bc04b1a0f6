// What the minimiser knows between iterations; mirrored by llg::DescentRecord.

// Mirrored by llg::Stop.
enum { RUNNING, MAX_TORQUE, ROUNDING_FLOOR, STALLED, NOT_FINITE };

// A speed, in rad an iteration, that rounding alone does not reach.
#define RESTING_SPEED (4 * REAL_EPSILON)

typedef struct {
    real momentum;
    real torque, best;  // max |m x H| in A/m, and its value at the last progress
    real climb;         // how far any cell may have gone uphill since the momentum started, rad
    real travel;        // how far any cell may have gone since the last progress
    uint iterations, since_restart, since_progress;
    uint at_rest, last_move;  // iterations spent within rounding, and the last one outside it
    uint stop;
} DescentRecord;
