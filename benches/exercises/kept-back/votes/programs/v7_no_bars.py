v = input("Votes for red, green and blue: ")
print("red   | # (" + v[0] + ")")
print("green | # (" + v[1] + ")")
print("blue  | # (" + v[2] + ")")
if v[0] > v[1]:
    print("The winner is red.")
else:
    print("The winner is blue.")
