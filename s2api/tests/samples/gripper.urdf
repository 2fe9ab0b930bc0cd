<?xml version="1.0"?>
<!-- What `arm.urdf` lacks: meshes, a mimic, planar and floating joints, an entity, another tool's tags. -->
<!DOCTYPE robot [<!ENTITY small "0.001">]>
<robot name="gripper" version="1.0">
  <link name="world"/>
  <link name="palm">
    <inertial><mass value="1"/><inertia ixx="0.01" iyy="0.01" izz="0.01" ixy="&small;"/></inertial>
    <visual><material name="grey"><color rgba="0.5 0.5 0.5 1"/></material></visual>
    <collision name="shell">
      <origin quat_xyzw="0 0 0.6 0.8"/>
      <geometry><mesh filename="package://samples/meshes/wedge.obj" scale="0.1 0.1 0.1"/></geometry>
    </collision>
  </link>
  <link name="left">
    <inertial><mass value="0.1"/><inertia ixx="&small;" iyy="&small;" izz="&small;"/></inertial>
    <collision><geometry><mesh filename="meshes/wedge-text.stl" scale="0.05 0.02 0.02"/></geometry></collision>
  </link>
  <link name="right">
    <inertial><mass value="0.1"/><inertia ixx="&small;" iyy="&small;" izz="&small;"/></inertial>
    <collision><geometry><mesh filename="meshes/wedge-binary.stl" scale="0.05 -0.02 0.02"/></geometry></collision>
  </link>
  <link name="pad">
    <inertial><mass value="0.1"/><inertia ixx="&small;" iyy="&small;" izz="&small;"/></inertial>
  </link>
  <joint name="free" type="floating"><parent link="world"/><child link="palm"/></joint>
  <joint name="grip" type="revolute">
    <parent link="palm"/><child link="left"/><origin xyz="0.1 0.05 0"/><axis xyz="0 0 1"/>
    <limit lower="-0.5" upper="0.5" effort="5" velocity="1"/>
  </joint>
  <joint name="follow" type="revolute">
    <parent link="palm"/><child link="right"/><origin xyz="0.1 -0.05 0"/><axis xyz="0 0 1"/>
    <limit lower="-0.5" upper="0.5" effort="5" velocity="1"/>
    <mimic joint="grip" multiplier="-1" offset="0.1"/>
  </joint>
  <joint name="slide" type="planar"><parent link="palm"/><child link="pad"/><axis xyz="0 0 1"/></joint>
  <gazebo reference="palm"><sensor:camera/><![CDATA[ignored]]></gazebo>
</robot>
