first = int(input("First: "))
second = int(input("Second: "))
print(f"Larger: {max(first, second)}")
