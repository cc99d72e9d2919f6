count = nothing = s = top = previous = 0
x = int(input("Rain (mm, -1 ends): "))
while x != -1:
    count += 1
    s += x
    if x == 0:
        nothing += 1
    if x > previous:
        top = x
    previous = x
    x = int(input("Rain (mm, -1 ends): "))
if count > 0:
    print(f"Days: {count}\nDry days: {nothing}")
    print(f"Wettest day: {top} mm\nAverage: {s / count:.1f} mm")
else:
    print("No measurements.")
