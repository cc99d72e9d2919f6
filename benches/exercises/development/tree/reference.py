# Ask for a height and draw a centred spruce of that many rows of stars (1, 3, 5, ...), the
# widest row at the left margin, with the trunk "|" under its middle. For a height below 1,
# print "Too small to draw."
height = int(input("Height: "))
if height < 1:
    print("Too small to draw.")
else:
    print("Here is your tree:")
    for row in range(height):
        print(" " * (height - 1 - row) + "*" * (2 * row + 1))
    print(" " * (height - 1) + "|")
