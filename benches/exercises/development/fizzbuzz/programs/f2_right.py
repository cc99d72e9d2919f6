end = int(input("Count to: "))
words = 0
for x in range(1, end + 1):
    if x % 3 != 0 and x % 5 != 0:
        print(x)
        continue
    words += 1
    if x % 3 == 0:
        print("Fizz", end="")
    if x % 5 == 0:
        print("Buzz", end="")
    print()
print("Replaced", words, "numbers.")
