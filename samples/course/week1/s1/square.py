number = int(input("Number: "))
print(f"Squared: {number * number}")
