class Store:
    def __init__(self):
        self.items = {}
        self.total = 0

    def add(self, name, amount):
        if name not in self.items:
            self.items[name] = 0
        if self.items[name] + amount <= 20:
            self.items[name] += amount
            self.total += amount
            print("Now", self.items[name])
        else:
            print("No room.")

    def take(self, name, amount):
        if name not in self.items:
            print("No such item.")
        elif amount > self.items[name]:
            print("Not enough.")
        else:
            self.total -= amount
            self.items[name] -= amount
            if self.items[name] > 0:
                print("Now", self.items[name])
            else:
                self.items.pop(name)
                print("That was the last.")

    def show(self):
        if len(self.items) == 0:
            print("The store is empty.")
        for name, amount in sorted(self.items.items()):
            print(name + ":", amount)


store = Store()
while True:
    word = input("Command: ")
    if word == "quit":
        break
    if word == "add" or word == "take":
        parts = input("Item and amount: ").split(" ")
        getattr(store, word)(parts[0], int(parts[1]))
    elif word == "list":
        store.show()
    else:
        print("Unknown command.")
print("Total:", store.total)
