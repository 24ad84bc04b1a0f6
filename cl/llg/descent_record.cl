// What the minimiser knows between iterations; mirrored by llg::DescentRecord. Torques are max |m x H|, in A/m.

// Mirrored by llg::Stop.
enum { RUNNING, MAX_TORQUE, ROUNDING_FLOOR, STALLED, MAX_ITERATIONS, NOT_FINITE };

typedef struct {
    real target, floor;
    real least_fall;  // the fall of the energy that counts as progress, in the units of `fall`
    real momentum, torque, best;
    real fall;  // since the best torque
    uint max_iterations, iterations, since_restart, since_best, best_iteration, stop;
} DescentRecord;
