red, green, blue = [int(t) for t in input("Votes for red, green and blue: ").split()]
for title, amount in [("red  ", red), ("green", green), ("blue ", blue)]:
    print(title, "| ", end="")
    for step in range(1, amount):
        print("#", end="")
    print(f" ({amount})")
if red > max(green, blue):
    print("The winner is red.")
elif green > max(red, blue):
    print("The winner is green.")
elif blue > max(red, green):
    print("The winner is blue.")
else:
    print("It is a tie.")
