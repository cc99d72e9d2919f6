def double(n):
    return 2 * n


def show():
    print("[[number 1 2]]")
