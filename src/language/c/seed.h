/* The prelude includes this where the seed is fixed, after a definition of GRADER_SEED. These take the
   place of the C library's generators, so every machine draws the same numbers and `srand` does nothing. */
#define GRADER_QUOTED(text) #text
#define GRADER_SYMBOL(prefix, name) __asm__(GRADER_QUOTED(prefix) name) __attribute__((weak))

int grader_rand(void) GRADER_SYMBOL(__USER_LABEL_PREFIX__, "rand");
long grader_random(void) GRADER_SYMBOL(__USER_LABEL_PREFIX__, "random");
void grader_srand(unsigned) GRADER_SYMBOL(__USER_LABEL_PREFIX__, "srand");
void grader_srandom(unsigned) GRADER_SYMBOL(__USER_LABEL_PREFIX__, "srandom");

/* SplitMix64, whose low bits are as good as its high ones. */
static int grader_draw(void) {
    static unsigned long long state = GRADER_SEED;
    unsigned long long mixed = state += 0x9e3779b97f4a7c15ULL;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9ULL;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111ebULL;
    return (int)((mixed ^ mixed >> 31) & RAND_MAX);
}

int grader_rand(void) { return grader_draw(); }
long grader_random(void) { return grader_draw(); }
void grader_srand(unsigned seed) { (void)seed; }
void grader_srandom(unsigned seed) { (void)seed; }
