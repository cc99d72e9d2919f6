seats = []
called = []

def join():
    if len(seats) == 3:
        print("Sorry, no free seats.")
        return
    seats.append(input("Name: "))
    print(f"{seats[-1]} got place {len(seats)}.")

def call():
    if len(seats) == 0:
        print("The queue is empty.")
        return
    called.append(seats.pop(0))
    print(f"Now serving {called[-1]}.")

def show():
    print("Waiting: " + ", ".join(seats) if seats else "The queue is empty.")

actions = {"join": join, "next": call, "show": show}
while True:
    print("\nCommands: join, next, show, end")
    choice = input("Command: ")
    if choice == "end":
        break
    if choice in actions:
        actions[choice]()
    else:
        print("Unknown command.")
print(f"Customers served: {len(called)}")
print("Goodbye!")
