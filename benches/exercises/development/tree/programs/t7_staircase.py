x = int(input("Height: "))
print("Here is your tree:")
for i in range(x):
    print("*" * i)
print("|")
