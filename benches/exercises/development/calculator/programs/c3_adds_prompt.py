line = input("Enter a calculation: ")
n1, sign, n2 = line.split(" ")
n1 = int(n1)
n2 = int(n2)
if sign == "/" and n2 == 0:
    print("Cannot divide by zero!")
elif sign == "/":
    print(line, "=", format(n1 / n2 if n1 else 0, ".2f"))
elif sign == "*":
    print(line, "=", n1 * n2)
elif sign == "-":
    print(line, "=", n1 - n2)
else:
    print(line, "=", n1 + n2)
