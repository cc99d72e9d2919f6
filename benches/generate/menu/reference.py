CAPACITY = 20
stock = {}
while (command := input("Command: ")) != "quit":
    if command == "list":
        for item in sorted(stock):
            print(f"{item}: {stock[item]}")
        if not stock:
            print("The store is empty.")
    elif command in ("add", "take"):
        item, amount = input("Item and amount: ").split()
        after = stock.get(item, 0) + (int(amount) if command == "add" else -int(amount))
        if after < 0:
            print("Not enough." if item in stock else "No such item.")
        elif after > CAPACITY:
            print("No room.")
        elif after == 0:
            del stock[item]
            print("That was the last.")
        else:
            stock[item] = after
            print("Now", after)
    else:
        print("Unknown command.")
print("Total:", sum(stock.values()))
