package grader;

import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;

/**
 * Stands for every generator of a program whose seed is fixed. All draw from one stream, a number
 * from 0 to 1 at a time, so nextInt(6) and (int) (Math.random() * 6) agree.
 */
public class Seeded extends Random {
    /** The build puts the assignment's seed here. */
    private static final long SEED = 0;
    private static final SplittableRandom STREAM = new SplittableRandom(SEED);

    public Seeded() {}

    public Seeded(long ignored) {}

    @Override
    public double nextDouble() {
        synchronized (STREAM) {
            return STREAM.nextDouble();
        }
    }

    @Override
    protected int next(int bits) {
        return (int) (long) (nextDouble() * (1L << bits));
    }

    @Override
    public int nextInt(int bound) {
        return nextInt(0, bound);
    }

    public int nextInt(int origin, int bound) {
        if (origin >= bound) {
            throw new IllegalArgumentException("bound must be positive");
        }
        return (int) (origin + (long) (nextDouble() * ((long) bound - origin)));
    }

    public void shuffle(List<?> list) {
        Collections.shuffle(list, this);
    }

    public void shuffle(List<?> list, Random ignored) {
        shuffle(list);
    }
}
