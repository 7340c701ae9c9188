// Each kernel that mentions FAULTY has one fault, which REPAIRED mends.
#ifdef REPAIRED
#define FAULTY 0
#else
#define FAULTY 1
#endif

typedef struct {
    uchar tag;
    float3 at;
    short n[3];
} Particle;

typedef struct {
    ushort scale; // a half
    Particle pair[2];
    float mass, charge;
} Body;

#define I get_global_id(0)

// A struct that is built in private memory brings whatever lies in its padding.
kernel void shift(global Particle *y, global const Particle *x, float3 by, Particle extra) {
    Particle p;
    for (int i = 0; i < sizeof p; i++)
        ((uchar *)&p)[i] = I + i;
    p.tag = x[I].tag + extra.tag;
    p.at = x[I].at + by;
    p.at.y += FAULTY && I % 4 == 2;
    for (int i = 0; i < 3; i++)
        p.n[i] = x[I].n[i] + extra.n[i];
    y[I] = p;
}

kernel void forgets_field(global Particle *y) {
    y[I].tag = 1;
    y[I].at = 2;
    for (int i = 0; i < 3 - FAULTY; i++)
        y[I].n[i] = 3;
}

kernel void unset_field(global Particle *y) {
    Particle p;
    p.tag = I;
    p.at = (float3)(1, 2, I);
    for (int i = 0; i < 3 - FAULTY; i++)
        p.n[i] = 3;
    y[I] = p;
}

kernel void overruns(global Particle *y) {
    Particle p = {1, 2.0f, {3, 3, 3}};
    if (FAULTY || I < 10)
        y[I] = p;
}

// The error in the small field is far below the rounding of the large one.
kernel void small_field(global Body *y) {
    vstore_half(1.5f, 0, (global half *)&y[I].scale);
    y[I].pair[1].n[2] = I;
    y[I].mass = 1e9f;
    y[I].charge = FAULTY ? 2e-3f : 1e-3f;
}

kernel void renames(global float3 *y, global Particle *x) {
    y[I] = x[I].at;
    ((global float *)y)[4 * I + 3] = I;
    ((global uchar *)&x[I])[1] = 9;
    if (FAULTY && I == 7)
        x[I].n[1] = -1;
}

kernel void add(global int *y, global const int *x, int write_end, int read_end) {
    if (I < write_end)
        y[I] = 1 + (I < read_end ? x[I] : 0);
}

kernel void pair(global const int *x, global int *y, int shift) {
    y[I + 32] = x[I + shift] + 1;
}

kernel void optional(global int *y, global const int *bias) {
    y[I] = FAULTY || bias ? bias[I] : 5;
}

kernel void offset(global int *y) {
    y[get_global_id(1) * 8 + I] = FAULTY ? I - get_global_offset(0) : I;
}

kernel void first(global int *y, global const int *x, int count) {
    *y = FAULTY || count ? x[0] : 0;
}

kernel void link(global ulong *pointers, global const int *x) {
    pointers[I] = (ulong)(x + get_global_size(0) - 1 - I + FAULTY);
}

kernel void follow(global int *y, global const ulong *pointers, global const int *x) {
    y[I] = *(global const int *)pointers[I];
}
