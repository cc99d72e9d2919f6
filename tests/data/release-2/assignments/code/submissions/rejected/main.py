def double(n):
    return n * n


def show():
    print("[[number 1 2]]")
