n = int(input("Height: "))
if n < 1:
    print("Too small to draw.")
else:
    lines = []
    for k in range(n):
        side = "*" * k
        lines.append(side.rjust(n - 1) + "*" + side)
    lines.append(" " * n + "|")
    print("Here is your tree:")
    print("\n".join(lines))
