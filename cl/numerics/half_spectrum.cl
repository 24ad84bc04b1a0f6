// Where a real spectrum that is even or odd keeps each frequency: in the order [q][block] of fft.cl, leaving out those
// whose mirror image came earlier.
//
// Needs:   fft.cl (no REAL_SIGNAL; LAST is odd only if all radices are)

#define HALF_SPECTRUM (LENGTH / 2 + 1)

typedef struct {
    uint index;
    bool mirrored;  // the frequency is minus that of the entry
} Entry;

// Value q of block b mirrors value LAST - 1 - q of another block, whose number has b's digits negated: complemented,
// plus one. For block 0 that carries into q.
INLINE Entry half_spectrum_entry(const uint block, const int q) {
    if (q < LAST / 2) return (Entry){q * BLOCKS + block, false};
    uint mirror = 0, leading_place = 1;
    bool carry = true;
#define NEGATE_DIGIT(s)                                                          \
    if (RADIX##s > 1) {                                                          \
        const uint place = SPAN##s / LAST, digit = block / place % RADIX##s;     \
        mirror += carry && digit == 0 ? 0 : (RADIX##s - digit - !carry) * place; \
        if (carry) leading_place = place;                                        \
        carry = carry && digit == 0;                                             \
    }
    NEGATE_DIGIT(0) NEGATE_DIGIT(1) NEGATE_DIGIT(2) NEGATE_DIGIT(3) NEGATE_DIGIT(4) NEGATE_DIGIT(5) NEGATE_DIGIT(6);
    if (carry) mirror = BLOCKS;
    if (2 * q + 1 != LAST) return (Entry){(LAST - 1 - q) * BLOCKS + mirror, true};
    // The middle value mirrors its like. Half of the blocks with fewer digits have been left out.
    return (Entry){q * BLOCKS + min(block, mirror) - leading_place / 2, mirror < block};
}
