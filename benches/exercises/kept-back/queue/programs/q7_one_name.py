print("Commands: join, next, show, end")
name = ""
a = ""
while a != "end":
    a = input("Command: ")
    if a == "join":
        name = input("Name: ")
        print(name, "is number 1 in the queue.")
    if a == "next":
        print("Now serving " + name + ".")
    if a == "show":
        print("Waiting: name")
print("Customers served: 0")
