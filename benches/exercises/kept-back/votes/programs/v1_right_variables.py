r, g, b = map(int, input("Votes for red, green and blue: ").split())
print("red   | " + "#" * r + " (" + str(r) + ")")
print("green | " + "#" * g + " (" + str(g) + ")")
print("blue  | " + "#" * b + " (" + str(b) + ")")
if r > g and r > b:
    print("The winner is red.")
elif g > r and g > b:
    print("The winner is green.")
elif b > r and b > g:
    print("The winner is blue.")
else:
    print("It is a tie.")
