s = input()
t = s.split()
x = float(t[0])
y = float(t[2])
r = None
if t[1] == "+":
    r = x + y
if t[1] == "-":
    r = x - y
if t[1] == "*":
    r = x * y
if t[1] == "/" and y != 0:
    r = x / y
if r is None:
    print("Cannot divide by zero.")
elif r == 0:
    print(s + " = 0.00")
else:
    print(f"{s} = {r:.2f}")
