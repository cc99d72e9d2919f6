number = int(input("Number: "))
print(f"Doubled: {number + number}")
