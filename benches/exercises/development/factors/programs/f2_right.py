number = int(input("Number: "))
rest = number
parts = []
p = 2
while rest > 1:
    if rest % p == 0:
        parts.append(str(p))
        rest //= p
    else:
        p += 1
if number <= 1:
    print("The number must be at least 2.")
elif len(parts) == 1:
    print(number, "is a prime.")
else:
    print(number, "=", " * ".join(parts))
