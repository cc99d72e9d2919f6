a = int(input("First: "))
b = int(input("Second: "))
print(f"Larger: {max(a, b)}")
