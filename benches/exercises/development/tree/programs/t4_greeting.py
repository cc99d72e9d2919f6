rows = int(input("Height: "))
if rows <= 0:
    print("Too small to draw")
else:
    print("Here is your tree")
    print()
    for i in range(1, rows + 1):
        for j in range(rows - i):
            print(" ", end="")
        for j in range(i + i - 1):
            print("*", end="")
        print()
    print(" " * (rows - 1), "|", sep="")
    print("Merry Christmas!")
