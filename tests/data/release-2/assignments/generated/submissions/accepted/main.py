while not 1 <= (count := int(input("How many? "))) <= 2:
    print("One or two.")
print("The sum is", sum(int(input("Number: ")) for _ in range(count)))
