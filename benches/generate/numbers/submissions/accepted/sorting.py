numbers = sorted(int(word) for word in input("Four numbers: ").split())
print(f"{numbers[0]} is the smallest")
if numbers[0] == numbers[1]:
    print(f"It comes {numbers.count(numbers[0])} times")
