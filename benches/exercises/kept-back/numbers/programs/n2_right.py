given = []
n = int(input("Number (0 stops): "))
while n:
    given.append(n)
    n = int(input("Number (0 stops): "))
if not given:
    print("No numbers given.")
else:
    odd = sum(x % 2 for x in given)
    print("Sum:", sum(given))
    print("Smallest:", min(given))
    print("Largest:", max(given))
    print(len(given) - odd, "even and", odd, "odd")
