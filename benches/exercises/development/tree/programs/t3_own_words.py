def draw(size):
    width = 2 * size - 1
    for count in range(1, width + 1, 2):
        print(("*" * count).center(width))
    print("|".center(width))

size = int(input("How tall should the tree be? "))
if size >= 1:
    print("Your tree:")
    draw(size)
else:
    print("I can't draw such a small tree.")
