number = int(input("Number: "))
print(f"Doubled: {2 * number}")
