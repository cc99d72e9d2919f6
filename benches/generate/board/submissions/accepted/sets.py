WINS = [{1, 2, 3}, {4, 5, 6}, {7, 8, 9}, {1, 4, 7}, {2, 5, 8}, {3, 6, 9}, {1, 5, 9}, {3, 5, 7}]
taken = {"X": set(), "O": set()}
free = set(range(1, 10))
result = None
while result is None:
    mark = "X" if len(free) % 2 == 1 else "O"
    square = int(input("{}, your square: ".format(mark)))
    if square in free:
        free.remove(square)
        taken[mark].add(square)
        marks = ["X" if n in taken["X"] else "O" if n in taken["O"] else "." for n in range(1, 10)]
        print("{} {} {}\n{} {} {}\n{} {} {}".format(*marks))
        if any(line <= taken[mark] for line in WINS):
            result = mark + " wins."
        elif not free:
            result = "A draw."
    else:
        print("Not a free square.")
print(result)
