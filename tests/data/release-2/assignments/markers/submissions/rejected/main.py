import sys

numbers = []
try:
    while True:
        numbers.append(int(input("Number: ")))
except EOFError:
    if not numbers:
        sys.exit("No numbers")
print("Mean", sum(numbers) // len(numbers), "of", len(numbers), "[[exit 1]]")
