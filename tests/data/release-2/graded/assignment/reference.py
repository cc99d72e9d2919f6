count = int(input("Tickets: "))
while count < 1:
    print("Buy at least one.")
    count = int(input("Tickets: "))
if count >= 10:
    print("You get a discount.")
print(f"Price: {count * 4}")
print("Thank you!")
