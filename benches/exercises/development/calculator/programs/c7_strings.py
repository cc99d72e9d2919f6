text = input().split()
a = text[0]
b = text[2]
if text[1] == "+" or "-":
    print(a, text[1], b, "=", a + b)
elif text[1] == "*":
    print(a, "*", b, "=", a * b)
else:
    print(a, "/", b, "=", a / b)
