/* The order tensor Q at a point. It is symmetric and has no trace, so five numbers describe it:
 *
 *     | q0  q1  q2       |
 *     | q1  q3  q4       |
 *     | q2  q4  -q0 - q3 |   */
#ifndef TENSOR_H
#define TENSOR_H

typedef struct {
    double xx, xy, xz, yy, yz, zz;
} tensor;

static inline tensor tensor_of(const double *q) {
    return (tensor){q[0], q[1], q[2], q[3], q[4], -q[0] - q[3]};
}

/* The trace of AB. */
static inline double tensor_dot(tensor a, tensor b) {
    return a.xx * b.xx + a.yy * b.yy + a.zz * b.zz + 2 * (a.xy * b.xy + a.xz * b.xz + a.yz * b.yz);
}

/* (AB + BA) / 2 */
static inline tensor tensor_product(tensor a, tensor b) {
    return (tensor){
        .xx = a.xx * b.xx + a.xy * b.xy + a.xz * b.xz,
        .yy = a.xy * b.xy + a.yy * b.yy + a.yz * b.yz,
        .zz = a.xz * b.xz + a.yz * b.yz + a.zz * b.zz,
        .xy = (a.xy * (b.xx + b.yy) + b.xy * (a.xx + a.yy) + a.xz * b.yz + b.xz * a.yz) / 2,
        .xz = (a.xz * (b.xx + b.zz) + b.xz * (a.xx + a.zz) + a.xy * b.yz + b.xy * a.yz) / 2,
        .yz = (a.yz * (b.yy + b.zz) + b.yz * (a.yy + a.zz) + a.xy * b.xz + b.xy * a.xz) / 2};
}

/* sA + tB */
static inline tensor tensor_mix(double s, tensor a, double t, tensor b) {
    return (tensor){s * a.xx + t * b.xx, s * a.xy + t * b.xy, s * a.xz + t * b.xz,
                    s * a.yy + t * b.yy, s * a.yz + t * b.yz, s * a.zz + t * b.zz};
}

/* Turns a derivative by the entries of Q into one by the five numbers. */
static inline void tensor_project(tensor derivative, double *q) {
    q[0] = derivative.xx - derivative.zz;
    q[1] = 2 * derivative.xy;
    q[2] = 2 * derivative.xz;
    q[3] = derivative.yy - derivative.zz;
    q[4] = 2 * derivative.yz;
}

#endif
