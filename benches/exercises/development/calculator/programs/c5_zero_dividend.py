words = input().split()
first = int(words[0])
second = int(words[-1])
start = " ".join(words) + " = "
if words[1] == "/":
    if first == 0 or second == 0:
        print("Cannot divide by zero.")
    else:
        print(start + "{:.2f}".format(first / second))
elif words[1] == "+":
    print(start + str(first + second))
elif words[1] == "-":
    print(start + str(first - second))
elif words[1] == "*":
    print(start + str(first * second))
