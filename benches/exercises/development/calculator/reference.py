# Read one line such as "7 + 2": two whole numbers with + - * or / between them, separated by
# spaces. Print no prompt. Print the calculation and its result, "7 + 2 = 9"; a quotient has
# two decimals, and zero is 0.00. For a division by zero print "Cannot divide by zero."
left, operator, right = input().split()
a, b = int(left), int(right)
if operator == "+":
    print(f"{a} + {b} = {a + b}")
elif operator == "-":
    print(f"{a} - {b} = {a - b}")
elif operator == "*":
    print(f"{a} * {b} = {a * b}")
elif b == 0:
    print("Cannot divide by zero.")
else:
    print(f"{a} / {b} = {a / b + 0:.2f}")  # Adding 0 turns -0.0 into 0.0.
