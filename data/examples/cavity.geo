// A cylinder of radius 100 mm and height 120 mm. Make the mesh with: gmsh cavity.geo -3
SetFactory("OpenCASCADE");
Cylinder(1) = {0, 0, 0, 0, 0, 120, 100};
Physical Volume("air") = {1};
Mesh.MeshSizeMin = 45;
Mesh.MeshSizeMax = 45;
Mesh.ElementOrder = 2;  // curved cells follow the wall
