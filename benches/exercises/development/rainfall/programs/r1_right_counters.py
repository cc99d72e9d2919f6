n = 0
dry = 0
total = 0
biggest = 0
while True:
    mm = int(input("Rain (mm, -1 ends): "))
    if mm == -1:
        break
    n += 1
    total += mm
    if mm == 0:
        dry += 1
    if mm > biggest:
        biggest = mm
if n == 0:
    print("No measurements.")
else:
    print("Days:", n)
    print("Dry days:", dry)
    print("Wettest day:", biggest, "mm")
    print("Average:", round(total / n, 1), "mm")
