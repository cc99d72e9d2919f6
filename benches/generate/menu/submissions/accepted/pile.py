pile = []
running = True
while running:
    command = input("Command: ")
    if command == "add":
        item, amount = input("Item and amount: ").split()
        if pile.count(item) + int(amount) >= 21:
            print("No room.")
        else:
            pile = pile + [item] * int(amount)
            print(f"Now {pile.count(item)}")
    elif command == "take":
        item, amount = input("Item and amount: ").split()
        if pile.count(item) >= int(amount):
            for _ in range(int(amount)):
                pile.remove(item)
            print(f"Now {pile.count(item)}" if item in pile else "That was the last.")
        elif item in pile:
            print("Not enough.")
        else:
            print("No such item.")
    elif command == "list":
        print("\n".join(f"{item}: {pile.count(item)}" for item in sorted(set(pile))) or "The store is empty.")
    elif command == "quit":
        running = False
    else:
        print("Unknown command.")
print(f"Total: {len(pile)}")
