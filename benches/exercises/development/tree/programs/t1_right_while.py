h = int(input("Height: "))
if h > 0:
    print("Here is your tree:")
    stars = "*"
    gap = h - 1
    while gap >= 0:
        print(gap * " " + stars)
        stars += "**"
        gap -= 1
    print("|".rjust(h))
else:
    print("Too small to draw.")
