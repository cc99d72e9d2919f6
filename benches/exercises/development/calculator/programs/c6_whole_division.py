a, o, b = input().split()
a = int(a)
b = int(b)
if o == "+":
    c = a + b
elif o == "-":
    c = a - b
elif o == "*":
    c = a * b
else:
    if b == 0:
        print("Cannot divide by zero.")
        raise SystemExit
    c = f"{a // b:.2f}"
print(a, o, b, "=", c)
