a, b, c, d = map(int, input("Four numbers: ").split())
if a <= b and a <= c and a <= d:
    low = a
elif b <= c and b <= d:
    low = b
elif c < d:
    low = c
else:
    low = d
print(low, "is the smallest")
times = (a == low) + (b == low) + (c == low) + (d == low)
if times >= 2:
    print("It comes", times, "times")
