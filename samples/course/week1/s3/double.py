value = int(input("Number: "))
print(f"Doubled: {2 * value}")
