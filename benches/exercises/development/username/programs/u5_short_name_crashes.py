x = input("First name: ")
y = input("Last name: ")
print("Initials: " + x.upper()[0] + "." + y.upper()[0] + ".")
x = x.lower()
y = y.lower()
u = y[0] + y[1] + y[2] + y[3] + y[4] + x[0] + x[1]
print("User name: " + u)
print("Email: " + x + "." + y + "@example.org")
