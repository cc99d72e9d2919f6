def calculate(x, op, y):
    if op == "/":
        if x == 0 and y != 0:
            return "0.00"
        return "%.2f" % (x / y)
    return {"+": x + y, "-": x - y, "*": x * y}[op]

parts = input().split()
try:
    answer = calculate(int(parts[0]), parts[1], int(parts[2]))
    print(parts[0], parts[1], parts[2], "=", answer)
except ZeroDivisionError:
    print("Cannot divide by zero.")
