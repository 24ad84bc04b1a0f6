// Heun's predictor-corrector scheme for dy = f(y, t) dt, as two stages. With noise held fixed over a step it
// converges to the Stratonovich solution.
//
// Needs: lanes.cl

// y* = y + dt f(y, t); `change` is the last term.
INLINE vreal heun_predict(const vreal y, const vreal change) { return y + change; }

// y + dt/2 (f(y, t) + f(y*, t + dt)); `change` is dt f(y*, t + dt). The first slope is recovered from y* - y.
INLINE vreal heun_correct(const vreal y, const vreal predicted, const vreal change) {
    return REAL_C(0.5) * (y + (predicted + change));
}
