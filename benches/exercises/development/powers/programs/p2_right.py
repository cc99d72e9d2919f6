numbers = range(int(input("From: ")), int(input("To: ")) + 1)
if len(numbers) == 0:
    print("Empty range.")
else:
    print("n".rjust(4) + "square".rjust(8) + "cube".rjust(8))
    for k in numbers:
        print(f"{k:4}{k**2:8}{k**3:8}")
    print("Sum of squares:", sum(k**2 for k in numbers))
